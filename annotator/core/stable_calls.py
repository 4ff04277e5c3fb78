"""The API calls that are a promise to scripts. The others serve the pages, and may change."""

PROJECT = "/api/projects/{slug}"

_TABLE = """
    GET /api/openapi.json
    POST /api/projects
    GET ~
    GET /api/jobs/{id}
    GET ~/downloads/{id}

    POST ~/queues/{queue}/next
    POST ~/queues/{queue}/hold
    POST /api/assignments/{id}/submit

    POST ~/imports
    POST ~/label-imports
    POST ~/label-imports/{id}/confirm
    POST ~/exports
    GET POST ~/releases
    GET ~/releases/{name}/download
    GET ~/releases/{name}/card
    POST ~/releases/{name}/exports
    POST ~/release-comparisons

    GET POST ~/templates
    PUT DELETE ~/templates/{id}
    POST ~/templates/preview
    POST ~/templates/screen
    POST ~/templates/proposals
    GET POST ~/templates/file

    POST ~/schema/preview
    GET POST ~/schema/changes
    PATCH ~/schema/looks
    POST ~/schema/second-look/preview
    POST ~/schema/second-look

    POST ~/retrain
    POST ~/preannotate
    GET PATCH ~/learning
    POST ~/starter
    GET ~/sources
    POST ~/predict
    GET ~/models
    GET ~/models/{number}
    POST ~/models/{number}/live
    GET DELETE ~/models/{number}/weights
    GET ~/models/{number}/labels
"""

STABLE_CALLS = frozenset(
    (method, words[-1].replace("~", PROJECT))
    for words in map(str.split, _TABLE.splitlines())
    for method in words[:-1]
)
