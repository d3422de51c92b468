"""A game's Django templates keep the context, tags and filters that they were released with."""

import re
from copy import deepcopy

import pytest

from pbp.actions.posts import images
from tests.table import Form
from tests.web.routes import png

TEMPLATES = {
    "status.html": """
        [{{ user.username }} {{ viewer.seat.role }} {{ campaign.name }} {{ request.path }}]
        [{{ session }} {{ status }} {{ desk.url }} {{ desk.scene.thread.title }}{{ unknown.name }}]
        {% icon "flame" %} {{ 0.5|percent }} {{ "*Hm*"|prose }} {{ campaign.created|when }}
    """,
    "cards/dare.html": """
        {% load rolls %}[{{ card.height }} {{ thread.number }}]
        {% for test in desk.scene.table.procedures.values %}{% dice_of test.rolled %}{% endfor %}
        {% for post in thread.posts.all %}
          {% for entry in post.entries.all %}{% roll_card entry campaign.url %}{% endfor %}
        {% endfor %}
    """,
    "sheet.html": """
        [{{ sheet.nerve }} {{ character.name }} {{ may_edit }}] <img src="{% static 'icon.svg' %}">
        {% portrait campaign.url "<Ann>" %}
        {% portrait campaign.url character.name character.portrait %}
        <form method="post" action="{% url 'home' %}">{% csrf_token %}{% form_tokens %}</form>
    """,
    "glance.html": "[{{ glance.character.name }}: {% include 'games/dare/sheet.html' %}]"
    "<aside>{% offers glance.buttons %}</aside>",
}


@pytest.fixture(autouse=True)
def templates(settings, tmp_path):
    for name, source in TEMPLATES.items():
        path = tmp_path / "games/dare" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
    engines = deepcopy(settings.TEMPLATES)
    engines[0]["DIRS"].insert(0, tmp_path)
    settings.TEMPLATES, settings.MEDIA_ROOT = engines, tmp_path


def test_the_status_and_a_card(table, loaded_dice):
    loaded_dice(5)
    table.gm.move("call")
    table.player1.move("roll")
    live, _, box = table.player1.read("t/1/poll/").partition('<template id="parts">')
    assert "[4 1]" in box
    assert "[player1 player Barrow /c/barrow/t/1/poll/]" in live
    assert "[1 None /c/barrow/t/1/ The story]" in live
    assert re.search(r'#flame"></use></svg> 50% <p><em>Hm</em></p>\s*<time datetime="', live)
    assert "[4 1]" in live
    assert live.count('data-sides="6" data-face="5">5</span>') == 2
    assert re.search(r'<a class="roll-proof" href="/c/barrow/rolls/\d+/">', live)


def test_a_sheet_and_its_stylesheet(table):
    key = images.upload(table.player1.by, png(), portrait_of=table.player1.character).key
    page = table.player1.read("characters/1/")
    assert '[3 Brisa True] <img src="/static/icon.svg">' in page
    assert 'aria-hidden="true">&lt;</span>' in page
    assert f'<img class="portrait" src="/c/barrow/i/{key}/"' in page.partition("[3 Brisa")[2]
    assert re.search(
        r'action="/">(<input type="hidden" name="\w+" value="\w{32,}">){3}</form>', page
    )
    assert 'href="/static/css/dare.css"' in page


def test_a_glance_with_buttons_that_work(table):
    page = table.gm.read("gm/")
    assert re.search(r"\[Brisa:\s+\[3  \]", page)
    inside = re.search(r"<aside>.*?</aside>", page, re.S)[0]
    Form(table.gm, inside, None, "").send()
    assert table.player1.character.sheet["trophies"] == 1
