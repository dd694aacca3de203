"""A toy grader for `pipeline.yaml`. Put a call to your own in its place."""


def grade(request):
    words = request.text.lower().split()
    return {
        "score": min(6, 1 + len(words) / 60),
        "traits": {"vocabulary": min(5, 1 + len(set(words)) / 40)},
    }
