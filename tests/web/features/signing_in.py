from tests.web.roles import NOBODY

WHO = [(NOBODY, "socialaccount_connections")]
