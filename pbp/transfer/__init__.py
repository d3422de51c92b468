"""Moving data in and out: a whole site as a backup, and one campaign as an export."""
