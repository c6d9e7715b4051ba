"""Every setting comes from the environment; docs/operations.md lists them."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from crawler.network.guard import parse_networks
from webapp.config.environment import matching, setting, switch, time_zone
from webapp.config.home import data_folder, private_file, secret_key

PACKAGE = Path(__file__).parent.parent
MENLEI_HOME = data_folder()
MENLEI_PUBLIC = switch("MENLEI_PUBLIC")
MENLEI_AUTO_TRAIN = switch("MENLEI_AUTO_TRAIN", default=True)
MENLEI_URL = matching("MENLEI_URL", "like https://host.example, with no path", r"https?://[^/\s]+/?")
MENLEI_URL = MENLEI_URL.rstrip("/").lower()
MENLEI_DEMO = switch("MENLEI_DEMO")
# The crawler reads it from the environment. Here it is only checked.
setting("MENLEI_ALLOWED_NETWORKS", "networks such as 10.1.0.0/16, between commas", parse_networks)
MENLEI_UPLOAD_BYTES = 100 * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20

DEBUG = False
SECRET_KEY = os.environ.get("MENLEI_SECRET_KEY") or secret_key(MENLEI_HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(MENLEI_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [MENLEI_URL] if MENLEI_URL else []

INSTALLED_APPS = [
    "webapp.console",
    "webapp.accounts",  # before core, whose base.html it overrides
    "webapp.core",
    "webapp.pages",
    "webapp.sources",
    "webapp.search",
    "webapp.training",
    "webapp.samples",
    "webapp.jobs",
    "webapp.ingest",
    "webapp.briefings",
    "webapp.subscriptions",
    "webapp.browse",
    "webapp.review",
    "webapp.dashboard",
    "webapp.administration",
    "webapp.guide",
    "webapp.api",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "webapp.api.middleware.api_middleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.accounts.access.RoleMiddleware",
    "webapp.core.errors.UserErrorMiddleware",
]
ROOT_URLCONF = "webapp.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "webapp.core.forms.Renderer"
CSRF_FAILURE_VIEW = "webapp.core.errors.stale_form"

# Served straight from the installed package, so there is no collectstatic step.
STATIC_URL = "/static/"
# Swagger UI's files. As an installed app, django-ninja would make every command import Pydantic.
_ninja = find_spec("ninja")
assert _ninja and _ninja.origin
STATICFILES_DIRS = [Path(_ninja.origin).with_name("static")]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600

DATABASES: dict[str, Any]
database_url = setting(
    "DATABASE_URL",
    "like postgresql://user:password@host/name",
    lambda url: dj_database_url.parse(url)["ENGINE"].endswith("postgresql"),
)
if database_url:
    DATABASES = {"default": dj_database_url.parse(database_url, conn_max_age=600, conn_health_checks=True)}
    # A machine that freezes or drops off the network must not keep its locks, nor wait for ever.
    DATABASES["default"]["OPTIONS"] = {
        "application_name": "menlei",
        "connect_timeout": 10,
        "keepalives_idle": 30,
        "keepalives_interval": 5,
        "options": "-c tcp_keepalives_idle=30 -c tcp_keepalives_interval=5 -c idle_in_transaction_session_timeout=1h",
    } | DATABASES["default"].get("OPTIONS", {})
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": private_file(MENLEI_HOME / "menlei.sqlite3"),
            "CONN_MAX_AGE": 600,
            "OPTIONS": {
                # Take the write lock at the start: a reader that turns writer would fail instead of waiting.
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                # A new file gets 8 kB pages, as an article's rows leave a quarter of a 4 kB page empty.
                # There are 32 MB of cache, and the log shrinks back to 64 MB after a large write.
                "init_command": "PRAGMA page_size=8192; PRAGMA journal_mode=WAL; "
                "PRAGMA cache_size=-32000; PRAGMA journal_size_limit=67108864",
            },
        }
    }

BROKER_FILE = MENLEI_HOME / "broker.sqlite3"
# The SQLite URL only chooses the transport, which is handed BROKER_FILE already open.
BROKER_URL = matching("REDIS_URL", "like redis://:password@host/0", r"rediss?://.+", "sqla+sqlite:///broker.sqlite3")

MENLEI_SMTP_HOST = matching("MENLEI_SMTP_HOST", "a host such as smtp.example.com, with no port", r"[\w.-]+")
_port = int(setting("MENLEI_SMTP_PORT", "a port such as 465", lambda port: 0 < int(port) < 2**16, "465"))
_security = matching("MENLEI_SMTP_SECURITY", "ssl, starttls or none", "ssl|starttls|none").lower()
_security = _security or ("ssl" if _port in (465, 994) else "starttls")
_server = {"host": MENLEI_SMTP_HOST, "port": _port, "use_ssl": _security == "ssl", "use_tls": _security == "starttls"}
MAILERS = {"default": {"OPTIONS": _server}}
# The mail channel signs in by itself, so that it can tell a wrong password from a lost connection.
MENLEI_SMTP_USER = os.environ.get("MENLEI_SMTP_USER", "").strip()
MENLEI_SMTP_PASSWORD = os.environ.get("MENLEI_SMTP_PASSWORD", "")
_sender = MENLEI_SMTP_USER if "@" in MENLEI_SMTP_USER else f"menlei@{MENLEI_SMTP_HOST}"
DEFAULT_FROM_EMAIL = matching("MENLEI_SMTP_FROM", "a mail address", r".+@[\w.-]+>?", _sender)

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"

SECURE_CSP = {
    "default-src": ["'self'"],
    "img-src": ["'self'", "data:"],
    "object-src": ["'none'"],
    "base-uri": ["'none'"],
    "form-action": ["'self'"],
    "frame-ancestors": ["'none'"],
}
if MENLEI_URL.startswith("https:"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

LANGUAGE_CODE = "zh-hans"
LANGUAGES = [("zh-hans", "简体中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
# Django finds the catalogues of installed apps by itself. These packages are not apps.
LOCALE_PATHS = [
    PACKAGE.parent / package / "locale"
    for package in ("classify", "crawler", "webapp/backup", "webapp/config", "webapp/demo")
]
TIME_ZONE = time_zone("MENLEI_TIME_ZONE", "Asia/Shanghai")

_level = matching("MENLEI_LOG_LEVEL", "debug, info, warning or error", "debug|info|warning|error", "warning")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S%z"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "scrapy": {"level": "ERROR"},  # its warnings are about single downloads, which a crawl's record names
        "webapp": {"level": _level.upper()},
        "tasks": {"level": _level.upper()},
    },
}
