"""A small S3-compatible service on the loopback, which can be made ill.

Like many real ones, it refuses the checksums that boto3 has sent by default since 1.36.
"""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def answer(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        body = b"" if self.command == "HEAD" else body
        while self.server.illness == "dripping" and len(body) > 1:
            self.wfile.write(body[:1])
            body = body[1:]
            self.server.cured.wait(1)
        self.wfile.write(body)

    def refuse(self, status, code):
        self.answer(status, f"<Error><Code>{code}</Code><Message>No</Message></Error>".encode())

    def listing(self, prefix):
        below = [key[len(prefix) :] for key in list(self.server.files) if key.startswith(prefix)]
        folders = {name.partition("/")[0] for name in below if "/" in name}
        rows = [f"<CommonPrefixes><Prefix>{prefix}{n}/</Prefix></CommonPrefixes>" for n in folders]
        rows += [f"<Contents><Key>{prefix}{n}</Key></Contents>" for n in below if "/" not in n]
        return f"<ListBucketResult>{''.join(rows)}</ListBucketResult>".encode()

    def serve(self):
        bucket, address = self.server, urlsplit(self.path)
        key = unquote(address.path).removeprefix("/pbp").lstrip("/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        bucket.asked.append(self.command)
        bucket.before_answering()
        if bucket.illness == "silent":
            bucket.cured.wait()
        if any("checksum" in name.lower() or "trailer" in name.lower() for name in self.headers):
            self.refuse(400, "InvalidArgument")
        elif bucket.illness == "wrong key":
            self.refuse(403, "InvalidAccessKeyId")
        elif self.command == "PUT":
            bucket.files[key] = body
            self.answer(200)
        elif self.command == "DELETE":
            bucket.files.pop(key, None)
            self.answer(204)
        elif key in bucket.files:
            self.answer(200, bucket.files[key])
        elif bucket.illness == "may not list":
            self.refuse(403, "AccessDenied")
        elif key:
            self.refuse(404, "NoSuchKey")
        else:
            self.answer(200, self.listing(parse_qs(address.query)["prefix"][0]))

    do_GET = do_HEAD = do_PUT = do_DELETE = serve  # noqa: N815

    def handle(self):
        with suppress(OSError):  # the site has hung up
            super().handle()


class Bucket(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.cured = {}, threading.Event()
        self.cure()
        self.env = {
            "PBP_S3_BUCKET": "pbp",
            "PBP_S3_URL": f"http://127.0.0.1:{self.server_port}",
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def fall_ill(self, illness):
        self.cured.clear()
        self.illness = illness

    def cure(self):
        self.illness, self.asked, self.before_answering = "", [], lambda: None
        self.cured.set()

    def close(self):
        self.cure()
        self.shutdown()
        self.server_close()
