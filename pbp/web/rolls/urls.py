from django.urls import path

from pbp.web.rolls import builder, views

urlpatterns = [
    path("rolls/", views.log, name="roll-log"),
    path("rolls.json", views.as_json, name="roll-log-json"),
    path("rolls.csv", views.as_csv, name="roll-log-csv"),
    path("rolls/proofs.json", views.proofs, name="proofs"),
    path("rolls/builder/", builder.controls, name="roll-builder"),
    path("rolls/saved/", builder.saved, name="saved-rolls"),
    path("roll-words/", builder.words, name="roll-words"),
    path("rolls/<int:n>/", views.proof, name="proof"),
    path("rolls/<int:n>/reveal/", views.reveal, name="reveal-roll"),
    path("rolls/<int:n>/void/", views.void, name="void-roll"),
]
