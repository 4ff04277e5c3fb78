"""Every route, and the least that a caller must be. A new route needs a row here.

`~` is the project's API path, and `{names}` are the things that `test_access.World` makes.
A row may give a body, so that an allowed call gets past its form.
"""

ANYONE, SIGNED_IN, ANY_ADMIN, ANNOTATOR, ADJUDICATOR, ADMIN, OWNER = range(7)

ROUTES = {
    ANYONE: """
        GET /healthz
        GET /readyz
        GET /api/openapi.json
        GET /signin
        POST /signout
        GET /password/forgotten
        GET {password_link}
        GET {reset_link}
        GET {join_link}
        GET {setup_link}
    """,
    SIGNED_IN: """
        GET /
        GET /account
        GET /p/movies
        GET /password
        GET /email
        GET /api/me
        GET POST /api/tokens
    """,
    ANY_ADMIN: """
        POST /api/projects
    """,
    OWNER: """
        DELETE /api/tokens/{token}
        GET /api/assignments/{assignment}
        POST /api/assignments/{assignment}/submit
        PUT /api/assignments/{assignment}/draft
        POST /api/assignments/{assignment}/skip
        POST /api/assignments/{assignment}/resume
        POST /api/assignments/{assignment}/release
        POST /api/assignments/{assignment}/flag
        POST /api/assignments/{assignment}/precedents
        POST ~/questions/{flag}/read
        POST ~/questions/{flag}/replies
        POST ~/links/{link}/confirm
        POST ~/links/{link}/skip
        POST ~/links/{link}/release
    """,
    ANNOTATOR: """
        GET ~
        GET ~/queues
        POST ~/queues/filter/next
        POST ~/queues/annotate/next
        POST ~/queues/adjudicate/next
        POST ~/queues/audit/next
        POST ~/queues/annotate/hold
        GET ~/answers
        GET ~/overruled
        GET DELETE ~/never-annotate
        GET ~/links
        POST ~/links/hold
        GET ~/links/answers
        GET POST ~/practice
        GET ~/pilots/work
        POST ~/pilots/work/{pilot_sentence}
        GET ~/guidelines/versions
        GET ~/guidelines/changes
        PUT ~/guidelines/read
        GET ~/questions
        GET ~/precedents
        GET ~/precedents?q=shot
    """,
    ADJUDICATOR: """
        PUT DELETE ~/precedents/{accepted}
    """,
    ADMIN: """
        PATCH DELETE ~
        GET ~/people
        PATCH DELETE ~/people/{person}
        POST ~/people/{person}/password-link
        POST ~/invitations
        DELETE ~/invitations/{invitation}
        GET ~/log
        GET ~/jobs
        GET /api/jobs/{export}
        POST /api/jobs/{export}/cancel

        POST ~/imports
        GET ~/imports/{upload}
        GET ~/scripts
        PATCH ~/scripts/films/{film}
        GET PATCH DELETE ~/scripts/{script}
        GET ~/scripts/{script}/paragraphs
        PATCH ~/scripts/{script}/paragraphs/{paragraph}

        GET POST ~/templates
        PUT DELETE ~/templates/{template}
        POST ~/templates/preview
        POST ~/templates/screen
        POST ~/templates/proposals
        GET POST ~/templates/file

        POST ~/retrain
        POST ~/preannotate
        GET PATCH ~/learning
        POST ~/starter
        GET ~/sources
        GET PUT ~/llm
        POST ~/llm/measure
        POST ~/llm/resume
        POST ~/predict
        GET POST ~/model-imports
        POST ~/model-imports/confirm
        GET ~/models
        GET ~/models/{model}
        POST ~/models/{model}/live
        GET ~/models/{model}/labels
        GET DELETE ~/models/{model}/weights

        GET ~/words?q=Peter
        GET ~/words?q=shoot&marked=trigger
        GET ~/words/inconsistent
        GET POST ~/corrections
        POST ~/corrections/preview
        POST ~/corrections/uploads
        POST ~/corrections/{correction}/undo
        GET ~/sentences/{accepted}/label
        GET ~/sentences/{waiting}/label
        PUT ~/never-annotate

        GET ~/quality/agreement
        GET ~/quality/agreement/parts
        GET ~/quality/audits
        POST ~/quality/suspects
        GET ~/quality/people
        GET POST ~/quality/people/{person}/send-back
        GET PATCH ~/practice/setup
        POST ~/practice/sentences
        DELETE ~/practice/sentences/{accepted}
        PUT ~/practice/people/{person}
        GET POST ~/pilots
        GET PATCH ~/pilots/{pilot}
        POST ~/pilots/{pilot}/reveal
        PUT ~/pilots/{pilot}/sentences/{pilot_sentence}
        GET ~/hours
        GET ~/hours/sheet
        GET ~/priorities
        PUT ~/films/{film}/priority

        GET ~/datasets
        POST ~/label-imports
        POST ~/label-imports/{preview}/confirm
        POST ~/exports
        GET ~/downloads/{export}
        GET POST ~/releases
        GET ~/releases/{release}/download
        GET ~/releases/{release}/card
        POST ~/releases/{release}/exports
        POST ~/release-comparisons

        GET POST ~/schema/changes
        POST ~/schema/preview
        PATCH ~/schema/looks
        POST ~/schema/second-look
        POST ~/schema/second-look/preview

        GET ~/sentences
        GET ~/sentences?q=ZEB
        GET ~/sentences?type=Exchange+of+Fire
        GET ~/sentences?role=Victim
        GET ~/sentences?no_event=true
        GET ~/sentences?person={person}
        GET ~/sentences/choices
        GET ~/sentences/stuck
        POST ~/sentences/send-back
        POST ~/sentences/set-aside
        POST ~/sentences/offer-again
        GET ~/sentences/{waiting}
        POST ~/sentences/{waiting}/reveal
        GET ~/flags
        POST ~/flags/{flag}/resolve
        POST ~/flags/{flag}/replies
        GET ~/films
        GET ~/films/{film}
        POST ~/films/{film}/suggestions
        POST ~/films/{film}/aliases
        POST ~/films/{film}/aliases/remove
        POST ~/films/{film}/cast/rename
        POST ~/films/{film}/cast/part
        POST ~/films/{film}/cast/add
        POST ~/films/{film}/cast/remove
        GET ~/films/{film}/interactions
        POST ~/films/{film}/links
        GET ~/links/agreement
        POST ~/sheets
        GET ~/sheets/{sheet}
        GET ~/dashboard
        GET ~/dashboard/balance
    """,
}

# These do not exist until a setting turns them on, and have tests of their own.
OFF_BY_DEFAULT = ["/metrics", "/oidc", "/oidc/back"]


def bodies(things):
    """What to send, by the end of a row's path."""
    waiting = {"sentences": [things["waiting"]]}
    fire = {"type": "Exchange of Fire", "pattern": "shoot"}
    rename = {"action": "rename_role", "name": "Victim", "to": "Target"}
    edit = {"action": "edit", "sentence": things["accepted"], "events": []}
    return {
        "/submit": {"events": []},
        "/draft": {"events": []},
        "/flag": {"comment": "Unclear."},
        "~/corrections": {**edit, "reason": "No event.", "revision": "stale"},
        "~/corrections/preview": edit,
        "~/pilots": {"name": "Second", **waiting},
        "~/pilots/{pilot}": {"is_open": False},
        "/{pilot_sentence}": {"events": []},
        "/priority": {"order": "first"},
        "/replies": {"text": "Yes."},
        "{assignment}/precedents": {"start": 30, "end": 36},
        "~/precedents/{accepted}": {"note": "A shot."},
        "/guidelines/read": {"version": 1},
        "/hold": {"count": 3},
        "~/practice": {"sentence": things["accepted"], "events": []},
        "~/people/{person}": {"role": "adjudicator"},
        "~/invitations": {"role": "admin"},
        "/paragraphs/{paragraph}": {"kind": "dialogue"},
        "~/scripts/{script}": {"archived": True},
        "~/templates/{template}": fire,
        "~/templates/preview": fire,
        "~/schema/second-look": fire,
        "~/schema/second-look/preview": fire,
        "~/schema/changes": rename,
        "~/schema/preview": rename,
        "/{person}/send-back": {"scope": "all"},
        "~/practice/sentences": {"sentences": [things["accepted"]]},
        "~/practice/people/{person}": {"passed": True},
        "~/sentences/send-back": waiting,
        "~/sentences/set-aside": waiting,
        "~/sentences/offer-again": waiting,
        "/aliases": {"name": "PETE", "character": "PETER"},
        "/aliases/remove": {"name": "PETE"},
        "~/sheets": {"film": things["film"]},
        "~/release-comparisons": {"before": things["release"], "after": things["release"]},
    }
