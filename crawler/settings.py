"""Scrapy's settings, for `scrapy crawl` and for `crawler.runner` alike."""

import os
from importlib.metadata import version

from scrapy.settings import default_settings

from classify.limits import MAX_DOCUMENT_BYTES

# Scrapy's cookie middleware would otherwise download the public suffix list, past the guard and the proxy.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")

BOT_NAME = "Menlei"
SPIDER_MODULES = ["crawler.spiders"]
USER_AGENT = f"{BOT_NAME}/{version('menlei')} (news archive crawler; obeys robots.txt)"
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.5",
}
REFERRER_POLICY = "no-referrer"

# No limit is shared between hosts, or slow ones would fill it. Each source releases only a few requests at a time.
CONCURRENT_REQUESTS = 0
RESPONSE_MAX_ACTIVE_SIZE = 0
CONCURRENT_REQUESTS_PER_DOMAIN = 8
# A callback's items reach the pipelines in order, and its requests wait for them, so a slow archive slows the crawl.
CONCURRENT_ITEMS = 1
# Requests leave the scheduler at once, and wait for their host in `ThrottleMiddleware`.
SCHEDULER_PRIORITY_QUEUE = "scrapy.pqueues.ScrapyPriorityQueue"
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"

DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = MAX_DOCUMENT_BYTES
DOWNLOAD_WARNSIZE = 0
# Seconds. Short, so that the connections to sites that are done do not pile up in a process that goes on.
CONNECTION_KEEPALIVE_TIMEOUT = 15
DOWNLOAD_HANDLERS = {
    "http": "crawler.network.handler.GuardedDownloadHandler",
    "https": "crawler.network.handler.GuardedDownloadHandler",
    "data": None,
    "file": None,
    "ftp": None,
    "s3": None,
}
TWISTED_DNS_RESOLVER = "crawler.network.resolver.CheckedResolver"

REDIRECT_MAX_TIMES = 7
# Only what another try at once may mend. A timeout or a refused connection waits for the next crawl.
RETRY_EXCEPTIONS = [
    "scrapy.exceptions.DownloadFailedError",
    "scrapy.exceptions.ResponseDataLossError",
    "twisted.web.client.RequestTransmissionFailed",
]
RETRY_GIVE_UP_LOG_LEVEL = "INFO"

DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
DOWNLOADER_MIDDLEWARES = {
    "crawler.middlewares.errors.ErrorsMiddleware": 10,
    "crawler.middlewares.duplicates.DuplicatesMiddleware": 20,
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "crawler.middlewares.offsite.OffsiteMiddleware": 50,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "crawler.middlewares.robots.RobotsTxtMiddleware": 100,
    "scrapy.downloadermiddlewares.uriuserinfo.UriUserInfoMiddleware": None,  # such addresses are refused
    "crawler.middlewares.credentials.CredentialsMiddleware": 300,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "crawler.middlewares.redirects.StubRedirectMiddleware": 580,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": None,
    "crawler.middlewares.proxy.ProxyMiddleware": 750,
    "crawler.middlewares.throttle.ThrottleMiddleware": 950,
}
SPIDER_MIDDLEWARES = {
    # `ErrorsMiddleware` has dealt with error statuses, and a request's depth would only count those before it.
    "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware": None,
    "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
    # Not needed.
    "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
    "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware": None,
}
EXTENSIONS = {"crawler.extensions.SkipFiles": 0}
# These two would listen on a port, and run the code that they are sent. Set to None, they would still be imported.
EXTENSIONS_BASE = {
    path: order
    for path, order in default_settings.EXTENSIONS_BASE.items()
    if not path.endswith((".TelnetConsole", ".RemoteControl"))
}
ITEM_PIPELINES = {"crawler.pipelines.SinkPipeline": 100}

WARN_ON_GENERATOR_RETURN_VALUE = False
DOWNLOADER_STATS = False
FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []
