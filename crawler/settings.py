"""Scrapy's settings. Whatever is not named here is off: the telnet console, remote control, proxies and `file:`."""

from scrapy.settings import default_settings

SETTINGS = {
    # Plain asyncio, which unlike the reactor can run again, and in any thread.
    "TWISTED_REACTOR_ENABLED": False,
    "EXTENSIONS_BASE": {},
    "SPIDER_MIDDLEWARES_BASE": {},
    "DOWNLOADER_MIDDLEWARES_BASE": {},
    "DOWNLOADER_MIDDLEWARES": {
        "crawler.robots.RobotsMiddleware": 100,
        "scrapy.downloadermiddlewares.retry.RetryMiddleware": 550,
    },
    "DOWNLOAD_HANDLERS": dict.fromkeys([*default_settings.DOWNLOAD_HANDLERS_BASE, "ftps"])
    | dict.fromkeys(["http", "https"], "crawler.handler.PoliteHandler"),
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,  # only with no delay: see crawler.hosts
    "RESPONSE_MAX_ACTIVE_SIZE": 0,  # the spider bounds the pages in memory
    "RETRY_TIMES": 2,
    "RETRY_EXCEPTIONS": ["crawler.reasons.ConnectionLostError"],
    "RETRY_GIVE_UP_LOG_LEVEL": "INFO",
    "LOG_VERSIONS": [],
}
