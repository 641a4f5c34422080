import logging
import socket
from argparse import ArgumentParser, Namespace
from ipaddress import ip_address

import greek_legal_code
from greek_legal_code.classifiers.default import load_model
from greek_legal_code.errors import UserError

log = logging.getLogger(__name__)


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="by default, one trained once on the release and cached")
    parser.add_argument("--ner-model", metavar="MODEL", help="also find entities")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s, which only this machine can reach")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: %(default)s; 0 takes a free one")


def run(arguments: Namespace) -> None:
    import uvicorn

    from greek_legal_code.web.app import create_app

    host, is_six = arguments.host, ":" in arguments.host
    try:
        listener = socket.create_server((host, arguments.port), family=socket.AF_INET6 if is_six else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Cannot listen on {host}, port {arguments.port} ({error}); give another --port or --host."
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else each reply waits 40 ms for an ACK.
        model = load_model(arguments.model)
        tagger = greek_legal_code.EntityTagger.load(arguments.ner_model) if arguments.ner_model else None
        model.predict(["Νόμος"])  # Compiled code loads now, and not in someone's request.
        address, port = listener.getsockname()[:2]
        name = f"[{address}]" if is_six else address
        # On loopback, any other name is a web page's trick to reach this machine.
        hosts = [name, "localhost"] if ip_address(address).is_loopback else ["*"]
        log.info("Serving on http://%s:%d", name, port)
        uvicorn.Server(uvicorn.Config(create_app(model, tagger, hosts), log_level="warning")).run([listener])
