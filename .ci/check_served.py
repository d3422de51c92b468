"""Waits for a starting site on loopback, then fetches a page and every file that it links."""

import re
import sys
import time
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

opener = build_opener(ProxyHandler({}))


def fetch(path: str) -> bytes:
    with opener.open(f"http://127.0.0.1:{int(sys.argv[1])}{path}", timeout=10) as response:
        return bytes(response.read())


for _ in range(120):
    try:
        fetch("/healthz")
        break
    except URLError:
        time.sleep(0.5)

files = re.findall(r'"(/static/[^"#]+)', fetch("/accounts/login/").decode())
if not any(file.endswith(".css") for file in files) or not all(map(fetch, files)):
    sys.exit("The sign-in page or one of its files is missing.")
if b".dare-session" not in fetch("/static/css/dare.css"):
    sys.exit("The stylesheet of the game that was installed beside the wheel is missing.")
print(f"Served the sign-in page, its {len(files)} files, and the stylesheet of a game's package.")
