from django.urls import path

from annotator.learning import api, sources_api
from annotator.learning.llm import api as llm
from annotator.learning.transfer import api as transfer
from annotator.learning.trying import api as trying

urlpatterns = [
    path("api/projects/<slug:slug>/retrain", api.Retrain.as_view()),
    path("api/projects/<slug:slug>/preannotate", api.Preannotate.as_view()),
    path("api/projects/<slug:slug>/learning", api.LearningView.as_view()),
    path("api/projects/<slug:slug>/starter", sources_api.BuildStarter.as_view()),
    path("api/projects/<slug:slug>/sources", sources_api.Sources.as_view()),
    path("api/projects/<slug:slug>/llm", llm.LlmView.as_view()),
    path("api/projects/<slug:slug>/llm/measure", llm.MeasureLlm.as_view()),
    path("api/projects/<slug:slug>/llm/resume", llm.ResumeLlm.as_view()),
    path("api/projects/<slug:slug>/predict", trying.Predict.as_view()),
    path("api/projects/<slug:slug>/model-imports", transfer.ModelImports.as_view()),
    path("api/projects/<slug:slug>/model-imports/confirm", transfer.ConfirmModelImport.as_view()),
    path("api/projects/<slug:slug>/models", api.Models.as_view()),
    path("api/projects/<slug:slug>/models/<int:number>", api.OneModel.as_view()),
    path("api/projects/<slug:slug>/models/<int:number>/live", api.MakeLive.as_view()),
    path("api/projects/<slug:slug>/models/<int:number>/weights", api.Weights.as_view()),
    path("api/projects/<slug:slug>/models/<int:number>/labels", api.Labels.as_view()),
    path("api/projects/<slug:slug>/quality/suspects", api.Suspects.as_view()),
]
