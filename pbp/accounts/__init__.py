"""The models of accounts and sign-up. Sessions store the path of `backends`, so it stays here."""
