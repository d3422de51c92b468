"""Whether passkeys can work at the address that a visitor came by."""

from django.http import HttpRequest
from django.http.request import split_domain_port

from pbp import addresses


def obstacle(request: HttpRequest) -> str:
    host = split_domain_port(request.get_host())[0]
    if address := addresses.parse(host.strip("[]")):
        instead = "localhost" if address.is_loopback else "its name, over HTTPS,"
        return f"Passkeys do not work at an IP address. Open the site at {instead} to use one."
    if not (request.is_secure() or host.rpartition(".")[2] == "localhost"):
        return "Passkeys need HTTPS, which this address does not have."
    return ""
