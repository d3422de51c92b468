"""The order of lists of names, and the counts in the list of threads."""

import re

from pbp.characters.models import Character


def test_numbers_in_names_sort_as_numbers(new_table):
    table = new_table("torg")
    table.gm.form("add-new", "characters/new/npc/").send(name="Cultist", number=9)
    first = table.campaign.characters.get(npc=True)
    for n in range(1, 31):
        fields = {name: getattr(first, name) for name in ("campaign", "party", "sheet", "status")}
        Character.objects.create(**fields, npc=True, number=50 + n, name=f"Thrall {n}")

    def numbers(html):
        return list(dict.fromkeys(int(n) for n in re.findall(r"Thrall (\d+)", html)))

    speakers = table.gm.read().partition('name="speaker"')[2].partition("</select>")[0]
    for html in (speakers, *map(table.gm.read, ("characters/", "search/"))):
        assert numbers(html) == list(range(1, 31))
    older = table.gm.read("gm/").partition("Older NPCs")[2].partition("</details>")[0]
    assert numbers(older) == list(range(1, 21))


def test_a_threads_count_is_of_the_posts_that_its_reader_may_see(table):
    table.player1.write("Aloud")
    for _ in range(2):
        table.player1.write("[private=gm]Psst[/private]")

    def count(person):
        return int(re.search(r"· (\d+) posts?", person.read(""))[1])

    public = table.thread().length
    assert [count(table.gm), count(table.player1)] == [public + 2] * 2
    assert count(table.player2) == public
