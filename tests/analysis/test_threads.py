from threadpoolctl import ThreadpoolController, threadpool_limits

from samework.analysis.arrays import one_thread


def test_the_statistics_take_one_thread_and_give_the_others_back():
    def threads():
        return min(each["num_threads"] for each in ThreadpoolController().select(user_api="blas").info())

    with threadpool_limits(2, "blas"):
        assert (one_thread()(threads)(), threads()) == (1, 2)
