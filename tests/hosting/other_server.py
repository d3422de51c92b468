"""A WSGI server that knows nothing of proxies, run as `python -m`."""

from wsgiref.simple_server import make_server

from pbp.wsgi import application

with make_server("127.0.0.1", 0, application) as server:
    print(f"Serving at http://127.0.0.1:{server.server_port}/", flush=True)
    server.serve_forever()
