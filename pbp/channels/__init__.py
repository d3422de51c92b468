"""Where the sweep sends notices: the site's own list, mail, Discord and push."""
