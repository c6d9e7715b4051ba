from webapp.settings import *  # noqa: F403
