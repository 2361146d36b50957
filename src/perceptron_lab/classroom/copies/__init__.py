"""Students' own copies of the app, and the worker processes that run them.

In the server:  handouts, copy, workers
In a worker:    worker_process, running_copy, output, replay, cpu_budget, preload
In both:        snapshot, messages
"""
