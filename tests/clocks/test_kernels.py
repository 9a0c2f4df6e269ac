import numpy as np
import pytest
import torch

from semsync_plugin.clocks.kernels import Kernels


@pytest.mark.parametrize("count", [1, 2, 14, 15, 16, 100])
def test_the_running_sums_equal_the_plain_sum_and_so_do_their_gradients(count):
    rng = np.random.default_rng(count)
    time_s = 1.7e9 + np.cumsum(rng.choice([0, 3, 200, 9000, 3e7], count, p=[0.2, 0.3, 0.3, 0.15, 0.05]))
    at_s = np.concatenate([time_s, rng.choice(time_s, 200) + rng.normal(0, 500, 200), [0, 4e9]])
    column = torch.from_numpy(rng.integers(0, 3, len(at_s)))
    given = [np.array([30, 3000]), rng.uniform(0, 9, (2, count, 3)), rng.uniform(0, 1, (2, count))]
    width_s, terms, weights = given = [torch.tensor(own, dtype=torch.float32, requires_grad=True) for own in given]

    kernels = Kernels(time_s, width_s)
    found = kernels.places(at_s).read(kernels.sums(terms, weights), column)
    decay = (-torch.from_numpy(np.abs(time_s[:, None] - at_s)).float() / width_s[:, None, None]).exp()
    plain = (decay * terms[:, :, column] * weights[..., None]).sum(dim=(0, 1))

    torch.testing.assert_close(found, plain, rtol=1e-4, atol=1e-6)
    torch.testing.assert_close(*(torch.autograd.grad(own.sum(), given) for own in (found, plain)), rtol=1e-3, atol=1e-5)
