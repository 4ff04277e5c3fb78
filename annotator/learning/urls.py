from django.urls import path

from annotator.learning import api, sources_api

urlpatterns = [
    path("api/projects/<slug:slug>/retrain", api.Retrain.as_view()),
    path("api/projects/<slug:slug>/preannotate", api.Preannotate.as_view()),
    path("api/projects/<slug:slug>/learning", api.LearningView.as_view()),
    path("api/projects/<slug:slug>/starter", sources_api.BuildStarter.as_view()),
    path("api/projects/<slug:slug>/sources", sources_api.Sources.as_view()),
    path("api/projects/<slug:slug>/models", api.Models.as_view()),
    path("api/projects/<slug:slug>/models/<int:number>", api.OneModel.as_view()),
    path("api/projects/<slug:slug>/models/<int:number>/live", api.MakeLive.as_view()),
    path("api/projects/<slug:slug>/models/<int:number>/weights", api.Weights.as_view()),
    path("api/projects/<slug:slug>/models/<int:number>/labels", api.Labels.as_view()),
    path("api/projects/<slug:slug>/quality/suspects", api.Suspects.as_view()),
]
