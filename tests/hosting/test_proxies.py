"""Behind a reverse proxy: whose word is taken for the visitor's address and scheme."""

import re
from contextlib import closing
from http.client import HTTPConnection
from ipaddress import ip_network
from urllib.parse import urlencode

import pytest

from pbp.web.proxies import Forwarded

PUBLIC = "https://games.example.org"
pytestmark = pytest.mark.one_database


@pytest.mark.parametrize(
    ("peer", "header", "visitor"),
    [
        ("10.0.0.2", "192.0.2.1", "192.0.2.1"),
        ("10.0.0.2", "198.51.100.9, 192.0.2.1", "192.0.2.1"),
        ("10.0.0.2", "198.51.100.9, 10.0.0.7", "10.0.0.7"),  # a visitor on the proxy's network
        ("10.0.0.2", '"<junk>,192.0.2.1:4711', "192.0.2.1"),
        ("10.0.0.2", "192.0.2.9,2001:DB8::1", "2001:db8::1"),
        ("10.0.0.2", '"[2001:db8::1]:4711"', "2001:db8::1"),
        ("10.0.0.2", "fe80::1%eth0", "fe80::1"),
        ("::ffff:10.0.0.2", "::ffff:192.0.2.1", "192.0.2.1"),
        ("10.0.0.2", "198.51.100.9, unknown", "10.0.0.2"),
        ("10.0.0.2", "198.51.100.9,", "10.0.0.2"),
        ("10.0.0.2", "", "10.0.0.2"),
        ("192.0.2.1", "198.51.100.9", "192.0.2.1"),
        ("", "192.0.2.1", "192.0.2.1"),  # a Unix socket
        ("", "", "0.0.0.0"),
    ],
)
def test_the_visitor_is_the_last_address_that_a_believed_proxy_gives(
    rf, settings, peer, header, visitor
):
    settings.PROXIES = [ip_network("10.0.0.0/8")]
    request = rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=header)
    assert Forwarded(lambda request: request.META["REMOTE_ADDR"])(request) == visitor


@pytest.mark.parametrize(("secure", "blamed"), [(False, True), (True, False)])
def test_a_proxy_on_the_visitors_own_machine_is_blamed_unless_the_server_believed_it(
    rf, settings, caplog, secure, blamed
):
    settings.SITE_URL, settings.SECURE_SSL_REDIRECT = PUBLIC, True
    settings.PROXIES = [ip_network("172.16.0.0/12")]
    headers = {"X-Forwarded-For": "127.0.0.1", "X-Forwarded-Proto": "https"}
    Forwarded(lambda request: None)(rf.get("/", secure=secure, headers=headers))
    assert ("PBP_PROXY" in caplog.text) == blamed and "had no" not in caplog.text


def send(server, headers, *, source="127.0.0.1", form=None):
    headers = {"Host": "games.example.org", "Origin": PUBLIC, **headers}
    place = server.url.removeprefix("http://")
    with closing(HTTPConnection(place, source_address=(source, 0))) as http:
        if form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        http.request(
            "POST" if form else "GET", "/accounts/login/", form and urlencode(form), headers
        )
        answer = http.getresponse()
        answer.read()
        return answer


def check_sign_in_limits(server, header):
    https = {"X-Forwarded-Proto": "https"}
    token = re.search(r"csrftoken=(\w+)", send(server, https).getheader("Set-Cookie"))[1]

    def sign_in(addresses, password="demo-password"):
        headers = {**https, header: addresses, "Cookie": f"csrftoken={token}"}
        form = {"login": "gm", "password": password, "csrfmiddlewaretoken": token}
        return send(server, headers, form=form).status

    assert sign_in("198.51.100.1, [2001:db8::1]:4711") == 302
    assert sign_in("unknown") == 302
    # An empty password is quick to refuse, and counts towards the 30 tries a minute.
    assert 429 in (sign_in(f"198.51.100.{guess}, 192.0.2.1", "") for guess in range(90))
    assert sign_in("192.0.2.1, 192.0.2.2") == 302


def test_pbp_serve_believes_networks_and_lists_and_logs_what_is_amiss(site):
    server = site.serve(PBP_URL=PUBLIC, PBP_PROXY="127.0.0.0/30, 127.0.0.9", PBP_RATE_LIMITS="on")
    proxied = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}
    for source in ("127.0.0.2", "127.0.0.9"):
        assert send(server, proxied, source=source).status == 200
    assert send(server, proxied | {"X-Forwarded-Proto": "HTTPS, http"}).status == 200
    assert "WARNING" not in server.log

    for _ in range(2):
        assert send(server, proxied, source="127.0.0.4").status == 301
        assert send(server, {"X-Forwarded-For": "192.0.2.7"}).status == 301
    assert len(re.findall(r"from 127\.0\.0\.4 .* PBP_PROXY", server.log)) == 1
    assert len(re.findall(r"from 127\.0\.0\.1 had no .X-Forwarded-Proto", server.log)) == 1
    check_sign_in_limits(server, "X-Forwarded-For")
    assert "did not end with the visitor's address" in server.log


def test_another_wsgi_server_takes_the_last_address_of_the_named_header(site):
    settings = {"PBP_URL": PUBLIC, "PBP_CLIENT_IP_HEADER": "X-Real-IP", "PBP_RATE_LIMITS": "on"}
    check_sign_in_limits(site.serve(module="tests.hosting.other_server", **settings), "X-Real-IP")
