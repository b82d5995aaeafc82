from blogtrawl.models.steps import finish, in_step


def counting(name, steps, log):
    for step in range(steps):
        log.append(f"{name}{step}")
        yield
    return name


def test_a_batch_takes_each_step_together_and_answers_in_its_own_order():
    log = []

    assert in_step([counting("a", 2, log), counting("b", 0, log), counting("c", 3, log)]) == ["a", "b", "c"]
    assert log == ["a0", "c0", "a1", "c1", "c2"]


def test_work_that_has_begun_can_be_finished_alone():
    log = []
    next(steps := counting("a", 3, log))

    assert finish(steps) == "a"
    assert log == ["a0", "a1", "a2"]
