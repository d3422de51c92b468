from django.urls import path

from pbp.turns import views

urlpatterns = [
    path("p/<slug:key>/ask/", views.ask, name="ask"),
    path("p/<slug:key>/ask/pass/", views.pass_on, name="pass-on-ask"),
    path("p/<slug:key>/ask/withdraw/", views.withdraw, name="withdraw-ask"),
]
