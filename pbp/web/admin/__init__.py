"""The admin site, made for the host's tasks. It uses Django's templates."""
