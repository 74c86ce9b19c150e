"""Jobs that run in processes of their own. Each module has `prepare(job) -> Measure`.

All jobs prepare at once; what `prepare` returns is called later, with the machine otherwise idle.
"""
