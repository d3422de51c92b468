from tests.web.roles import READERS

WHO = [(READERS, "side-notebook")]
