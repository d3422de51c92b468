"""Django's PostgreSQL backend, made to work behind PgBouncer and to give up on a silent server."""
