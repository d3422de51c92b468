"""Voiding Torg rolls that release 0.1 stored, with no record of their damage or spending."""

import json

import pytest

from tests.hosting.sites import Visitor

MARIT, ANSELME, COMPTROLLER, PORTER = 1, 2, 4, 5
OF_TORG = "campaign_id = (SELECT id FROM campaigns_campaign WHERE slug = 'torg')"


@pytest.mark.one_database
def test_every_roll_of_the_old_demo_can_be_voided(old_site):
    site = old_site
    gm = Visitor(site.serve())
    gm.form("/accounts/login/", None).send(login="gm", password="demo-password")

    def sheet(who):
        query = f"SELECT sheet FROM characters_character WHERE number = {who} AND {OF_TORG}"
        [stored] = site.column(query)
        return json.loads(stored) if isinstance(stored, str) else stored

    def pool(who):
        return sheet(who)["possibilities"], sheet(who)["spent"]

    def void(entry):
        token = gm.http.cookies["csrftoken"]
        data = {"reason": "A slip", "csrfmiddlewaretoken": token}
        assert gm.post(f"/c/torg/rolls/{entry}/void/", data).status_code == 302
        gm.read("/c/torg/t/1/?page=last")

    assert sheet(PORTER)["damage"]["wounds"] == 2
    void(13)  # Marit's hit, with a card played on it and one earned
    assert not any(sheet(PORTER)["damage"].values())
    assert "gets Adrenalin back" in gm.read("/c/torg/t/1/?page=last")

    assert (pool(ANSELME), pool(COMPTROLLER)) == ((9, 1), (8, 2))
    void(12)  # a countered bid
    assert (pool(ANSELME), pool(COMPTROLLER)) == ((10, 0), (9, 1))
    void(16)  # a bid that is still open
    assert pool(COMPTROLLER) == (10, 0)

    for entry in (8, 7, 10):  # the close has made up for the possibility that bought the first
        void(entry)
    assert pool(MARIT) == (9, 1)
    for page in ("rolls/", "characters/1/", "characters/5/history/"):
        gm.read(f"/c/torg/{page}")
