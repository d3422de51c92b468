from django.urls import path

from pbp.campaigns import views, views_members, views_parties

urlpatterns = [
    path("", views.front, name="campaign"),
    path("gm/settings/", views.settings, name="campaign-settings"),
    path("gm/rules/", views.rules, name="campaign-rules"),
    path("gm/parties/", views_parties.parties, name="parties"),
    path("gm/members/", views_members.members, name="members"),
    path("gm/members/<int:number>/", views_members.member, name="member"),
    path("gm/members/<int:number>/role/", views_members.change_role, name="change-role"),
    path("gm/invites/<int:number>/revoke/", views_members.revoke, name="revoke-invite"),
]
