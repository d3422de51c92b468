from pbp.actions.characters import languages
from pbp.actions.pages.writing import write_page
from tests.web.roles import GMS, OWNER

WHO = [(GMS, "languages character-languages")]
MARKERS = [("zelvish", OWNER), ("zrunes", OWNER), ("zgmspeech", GMS), ("Ztongue", GMS)]


def _brisa(table):
    return table.campaign.characters.get(number=1)


def furnish(furnished):
    languages.teach(furnished.table.gm.by, _brisa(furnished.table), ["Elvish"])


def mark(marked):
    name = marked.mark("language")
    languages.teach(marked.gm.by, _brisa(marked.table), [name])
    marked.player.write(f"[language={name}]Mellon.[/language]")


def plant_unseen(table):
    languages.add_languages(table.gm.by, ["Ztongue"])
    table.gm.write("[whisper=Brisa]Listen: [language=Ztongue]zgmspeech[/language][/whisper]")


def plant(table):
    languages.teach(table.gm.by, _brisa(table), ["Elvish"])
    table.gm.write("[language=Elvish]zelvish, @player2[/language]")
    table.gm.write("It hisses [language=Ztongue]zgmspeech[/language].")
    runes = "Cut in the stone: [language=Elvish]zrunes[/language]"
    write_page(table.gm.by, "The lintel", runes, audience="", players_edit=True)


def addresses(table):
    return [table.url("gm/languages/"), table.url("gm/languages/1/")]
