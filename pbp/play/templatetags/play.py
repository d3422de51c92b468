"""Moves as buttons. The plain ones are built here, since a GM's page holds dozens."""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString

from pbp.pages import drawing as page
from pbp.play.cards import Button, Buttons
from pbp.play.controls import controls

register = template.Library()
register.filter(controls)


def _blocked(button: Button) -> str:
    return (
        f'<span class="blocked"><button type="button" disabled>{escape(button.label)}</button> '
        f'<span class="hint">{escape(button.move.offer.blocked)}</span></span>'
    )


def _button(context: template.Context, button: Button) -> str:
    offer = button.move.offer
    if offer.blocked:
        return _blocked(button)
    name, url, label = escape(button.id), escape(button.url + button.query), escape(button.label)
    if button.bare:
        look = ' class="primary"' * offer.primary
        hint = f' <span class="hint">{escape(offer.hint)}</span>' * bool(
            offer.hint and offer.primary
        )
        return (
            f'<form id="{name}" class="offer" method="post" action="{url}" hx-post="{url}" '
            f'hx-swap="outerHTML">{page.form_tokens(str(context["csrf_token"]))}'
            f'<input type="hidden" name="stamp" value="{button.move.stamp}">'
            f'<button type="submit"{look}>{label}</button>{hint}</form>'
        )
    if button.form is None:
        look = " primary" * bool(offer.waiting and not button.move.proxy)
        return (
            f'<a id="{name}" class="offer button{look}" href="{url}" hx-get="{url}" '
            f'hx-swap="outerHTML">{label}</a>'
        )
    assert context.template
    with context.push(button=button):
        return context.template.engine.get_template("play/_form.html").render(context)


def _row(context: template.Context, buttons: Iterable[Button]) -> str:
    return f'<div class="offers">{" ".join(_button(context, each) for each in buttons)}</div>'


def _for_a_player(row: str, name: str = "") -> str:
    attributes = f' id="{escape(name)}"' if name else ""
    return f"<details{attributes}><summary>Act for a player</summary>{row}</details>"


@register.simple_tag(takes_context=True)
def offers(context: template.Context, buttons: Buttons) -> SafeString:
    own = _row(context, buttons.own) if buttons.own else ""
    proxies = _for_a_player(_row(context, buttons.proxies), buttons.id) if buttons.proxies else ""
    return SafeString(own + proxies)


def _attachments(buttons: Iterable[Button]) -> str:
    drawn = (
        _blocked(button)
        if button.move.offer.blocked
        else f'<button type="submit" name="attach" value="{escape(button.move.token)}">'
        f"{page.icon('dices')}{escape(button.label)}</button>"
        for button in buttons
    )
    return f'<div class="row">{" ".join(drawn)}</div>'


@register.simple_tag
def attachments(buttons: Buttons) -> SafeString:
    """The moves that the reply box can carry."""
    own = _attachments(buttons.own) if buttons.own else ""
    return SafeString(
        own + (_for_a_player(_attachments(buttons.proxies)) if buttons.proxies else "")
    )
