from django.contrib import admin
from django.db.models import Q

from pbp.characters.models import Character
from pbp.web.admin.read_only import ReadOnly


@admin.register(Character)
class CharacterAdmin(ReadOnly):
    shown = Q(npc=False)
    list_display = ["name", "campaign", "seat", "status"]
    list_filter = ["status"]
    list_select_related = ["campaign", "seat"]
    search_fields = ["name", "campaign__slug"]
    search_help_text = "A character’s name, or a campaign’s slug."
