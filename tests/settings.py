"""The site's own settings, in a scratch folder. Set DATABASE_URL to test on PostgreSQL."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests import compiled_templates, installing

_scratch = Path(tempfile.mkdtemp(prefix="pbp-test-"))
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
(_scratch / "static").mkdir()
os.environ["PBP_DATA_DIR"] = str(_scratch)
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop
for _name in ("PBP_URL", "EMAIL_URL", "PBP_RATE_LIMITS", "PBP_DEBUG"):
    os.environ.pop(_name, None)
for _name in ("PBP_DISCORD_CLIENT_ID", "PBP_DISCORD_CLIENT_SECRET"):
    os.environ.pop(_name, None)

# Dare is installed once for a run, whose workers inherit the variable.
if "DARE_INSTALLED_IN" not in os.environ:
    os.environ["DARE_INSTALLED_IN"] = str(installing.install(installing.DARE, _scratch / "dare"))
sys.path.append(os.environ["DARE_INSTALLED_IN"])

(_scratch / "compiled").mkdir()
os.environ.setdefault(compiled_templates.FOLDER, str(_scratch / "compiled"))
compiled_templates.share()

from pbp.settings import *  # noqa: E402, F403
from pbp.settings import DATABASES, INSTALLED_APPS  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # In memory, a live server would share one connection between its threads.
    DATABASES["default"]["TEST"] = {"NAME": str(_scratch / "test.sqlite3")}
    # PostgreSQL keeps no order unless it is asked to, so a read that forgets to ask must show.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA reverse_unordered_selects=ON"
DATABASES["default"]["CONN_MAX_AGE"] = 0
INSTALLED_APPS += ["allauth.socialaccount.providers.discord"]  # for the tests that set it up
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or every test client would list the static files again
POLL_SECONDS = 2
CHECK_PREPARED = True
WEBHOOK_PREFIXES = []  # so that no test can reach Discord
PUSH_SERVICES = []  # or a push service
