from tests.web import roles

WHO = [(roles.READERS, "named")]
