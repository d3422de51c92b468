"""Settings, all from the environment. With none, the site runs on SQLite in the data folder."""

import os
from pathlib import Path
from typing import Any

import django_stubs_ext
from csp.constants import NONE, SELF

from pbp import environment, folder

django_stubs_ext.monkeypatch()

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package.
ASSETS = _PACKAGE.parent if (_PACKAGE.parent / "manage.py").exists() else _PACKAGE
DATA_DIR = folder.path()

DEBUG = environment.switch("PBP_DEBUG", False)
CHECK_PREPARED = DEBUG  # compare every call of a prepared query with a fresh build
# Any quotes are part of the key: to drop them would sign everyone out.
SECRET_KEY = os.environ.get("PBP_SECRET_KEY", "").strip() or folder.secret_key(DATA_DIR)
RATE_LIMITS = environment.switch("PBP_RATE_LIMITS", True)
QUOTA_MB = environment.number("PBP_QUOTA_MB", 1000)
NIGHTLY_BACKUPS = environment.switch("PBP_BACKUPS", True)
POLL_SECONDS = environment.number("PBP_POLL_SECONDS", 20)

_address = environment.address()
SITE_URL: str = _address.geturl()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if _address.hostname:
    _host = _address.hostname.rstrip(".")
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [SITE_URL.lower()]
if _address.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
CLIENT_IP_HEADER = environment.client_ip_header()
# Under another WSGI server, naming the header says that there is a proxy. `pbp serve` is stricter.
PROXIES = environment.proxies("*" if CLIENT_IP_HEADER else "")

_database = environment.database(DATA_DIR)
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Sign-in limits must be shared between workers.
CACHES = {
    "default": {
        "BACKEND": "pbp.accounts.cache.Dated",
        "VERSION": 2,  # what release 0.1 stored has no date
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

MAIL = bool(environment.text("EMAIL_URL"))
vars().update(environment.mail())
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = environment.mail_sender(_address.hostname)
WEBHOOK_PREFIXES = environment.webhook_prefixes(
    default=[
        f"https://{name}.com/api/webhooks/"
        for name in ("discord", "ptb.discord", "canary.discord", "discordapp")
    ],
)
PUSH_SERVICES = environment.push_services(
    default=[
        "https://fcm.googleapis.com",
        "https://jmt17.google.com",  # which some builds of Chrome are given in its place
        "https://updates.push.services.mozilla.com",
        "https://*.push.apple.com",
        "https://*.notify.windows.com",
    ],
)

INSTALLED_APPS = [
    "pbp.accounts",
    "pbp.campaigns",
    "pbp.characters",
    "pbp.threads",
    "pbp.rolls",
    "pbp.play",
    "pbp.notices",
    "pbp.search",
    "pbp.moderation",
    "pbp.writing",
    "pbp.notebook",
    "pbp.private_notes",
    "pbp.faces",
    "pbp.maps",
    "pbp.memory",
    "pbp.polls",
    "pbp.reactions",
    "pbp.scheduling",
    "pbp.imports",
    "pbp.push",
    "pbp.upkeep",
    "pbp.limits",
    "pbp.web.admin.apps.HostAdmin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
]
MIDDLEWARE = [
    "pbp.web.proxies.Forwarded",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "pbp.web.compression.Compression",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "pbp.web.accounts.middleware.readers_time_zone",
]
ROOT_URLCONF = "pbp.web.urls"
WSGI_APPLICATION = "pbp.wsgi.application"
_CONTEXT = [
    "django.template.context_processors.request",
    "django.template.context_processors.csrf",  # one token a page: Jinja2's own masks each afresh
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "pbp.web.templating.context.table",
]
_TAGS = "pbp.web.templating.django_tags"
_LOADERS = [
    "pbp.web.templating.django_loader.Loader",
    "django.template.loaders.app_directories.Loader",
]
TEMPLATES: list[dict[str, Any]] = [
    # For the admin site and other people's games. One that is no package adds its folder here.
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "loaders": [("django.template.loaders.cached.Loader", _LOADERS)],
            "builtins": ["django.templatetags.static", _TAGS],
            "libraries": dict.fromkeys(["rolls", "pages", "play", "moderation"], _TAGS),
            "context_processors": [*_CONTEXT],
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "environment": "pbp.web.templating.jinja.environment",
            "autoescape": True,
            "context_processors": _CONTEXT,
        },
    },
]
FORM_RENDERER = "pbp.web.fields.Renderer"
CSRF_FAILURE_VIEW = "pbp.web.errors.stale_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = 12 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 4000  # a designed sheet at its limits sends about 3,500

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS / "static"]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "pbp.web.game_files.Finder",
]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STORAGES: dict[str, dict[str, Any]] = {
    "default": environment.uploads(),
    "staticfiles": {"BACKEND": "pbp.web.assets.Assets"},
}

AUTH_USER_MODEL = "accounts.User"
# Each session stores its backend's path, so changing it would sign everyone out.
AUTHENTICATION_BACKENDS = ["pbp.accounts.backends.Users"]
SESSION_ENGINE = "pbp.accounts.backends"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
SESSION_COOKIE_AGE = 180 * 24 * 3600
ACCOUNT_ADAPTER = "pbp.web.accounts.adapter.Accounts"
ACCOUNT_SIGNUP_FORM_CLASS = "pbp.web.accounts.forms.SignupExtras"
ACCOUNT_FORMS = {
    "login": "pbp.web.accounts.entry_forms.Login",
    "signup": "pbp.web.accounts.entry_forms.Signup",
    "add_email": "pbp.web.accounts.entry_forms.AddEmail",
    "change_password": "pbp.web.accounts.entry_forms.ChangePassword",
    "set_password": "pbp.web.accounts.entry_forms.SetPassword",
    "user_token": "pbp.web.accounts.entry_forms.ResetToken",
    "reset_password": "pbp.web.accounts.entry_forms.ResetPassword",
    "reset_password_from_key": "pbp.web.accounts.entry_forms.ResetPasswordFromKey",
}
ACCOUNT_TEMPLATE_EXTENSION = "jinja"
ACCOUNT_CHANGE_EMAIL = True  # one address each
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional" if MAIL else "none"
ACCOUNT_SESSION_REMEMBER = True
DISCORD_CLIENT_ID, DISCORD_CLIENT_SECRET = environment.discord_application()
DISCORD_SIGN_IN: bool = bool(DISCORD_CLIENT_ID)
SOCIALACCOUNT_ADAPTER = "pbp.web.accounts.discord_adapter.Discord"
SOCIALACCOUNT_AUTO_SIGNUP = False  # a form asks for the name and the time zone
SOCIALACCOUNT_REQUESTS_TIMEOUT = 5
SOCIALACCOUNT_PROVIDERS = {
    "discord": {
        "APP": {"client_id": DISCORD_CLIENT_ID, "secret": DISCORD_CLIENT_SECRET},
        "SCOPE": ["identify"],
    }
}
if DISCORD_SIGN_IN:
    INSTALLED_APPS += ["allauth.socialaccount.providers.discord"]  # 6 MB, with its HTTP client
    # Browsers hold a form's redirect to this too. The path keeps forms from reaching a webhook.
    CONTENT_SECURITY_POLICY["DIRECTIVES"]["form-action"] += [
        "https://discord.com/api/oauth2/authorize"
    ]
MFA_ADAPTER = "pbp.web.accounts.second_step_adapter.SecondStep"
MFA_SUPPORTED_TYPES = ["webauthn", "totp", "recovery_codes"]
MFA_PASSKEY_LOGIN_ENABLED = True
MFA_ALLOW_UNVERIFIED_EMAIL = True  # with no mail server, none is ever verified
MFA_REAUTHENTICATION_REQUIRED = False  # pbp.web.accounts.recent asks, and knows of Discord
MFA_TOTP_TOLERANCE = 1  # a code is still good for the time that it takes to switch apps
if not RATE_LIMITS:
    ACCOUNT_RATE_LIMITS = MFA_RATE_LIMITS = False

USE_I18N = False
LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "safe": {"class": "pbp.logs.WithoutSecrets", "format": "%(levelname)s %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "safe"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "psycopg": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
