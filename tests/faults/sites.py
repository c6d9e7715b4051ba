"""Sites to crawl, as lists of channels: each a dict with its `url`, its `category` and its number of `articles`."""

import json
import shlex
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from webapp.demo import site


@contextmanager
def channels(command=None):
    """Of the demo's site at two addresses, or of a command that prints `{"sources": [...]}` and serves them."""
    with ExitStack() as cleanup:
        if command:
            server = cleanup.enter_context(subprocess.Popen(shlex.split(command), stdout=subprocess.PIPE))
            cleanup.callback(server.kill)
            yield json.loads(server.stdout.readline())["sources"]
            return
        servers = [cleanup.enter_context(site.serve()) for _ in range(2)]
        for server in servers:
            cleanup.callback(server.shutdown)
        yield [
            {
                "url": f"http://127.0.0.1:{server.server_port}/{channel.slug}/",
                "category": channel.name,
                "articles": len(channel.articles),
            }
            for server in servers
            for channel in site.channels()[:3]
        ]


def add_sources(installation, listed, seconds=0):
    """With a delay that makes a crawl of them last about so many seconds. Only the first site's have categories."""
    hosts = [urlsplit(channel["url"]).netloc for channel in listed]
    delay = seconds * len(set(hosts)) / sum(channel["articles"] for channel in listed)
    rows = [
        f"{channel['url']},{channel['category'] if host == hosts[0] else ''},manual,yes,{delay:.3f}"
        for channel, host in zip(listed, hosts, strict=True)
    ]
    (table := installation.folder / "sources.csv").write_text(
        "\n".join(["url,category,schedule,intranet,delay", *rows]), "utf-8"
    )
    installation.run("source", "import", table)
