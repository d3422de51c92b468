"""A post's picture: the file that came with it, or else a link."""

from pbp.other_sites import literal
from pbp.other_sites.body import Body
from pbp.other_sites.files import File
from pbp.other_sites.records import LeftOut, OldPicture


def show(body: Body, file: File | None, address: str, description: str) -> None:
    """`address` is where the picture is on the web, if that is known."""
    description = literal.description(description)
    words = f"(picture: {description})" if description else "(picture)"
    if file is None:
        body.link(literal.address(address), words)
        body.left_out.append(
            LeftOut("pictures that are not in the files (named or linked instead)")
        )
        return
    otherwise = Body()
    otherwise.link(literal.address(address), words)
    markup = "".join(map(str, otherwise.parts()[0]))
    body.picture(OldPicture(file.key, file.size, file.open, description, markup))
