"""The SOAP optimiser."""

import torch

from dadp_bench.kit.soap import LONGEST_SIDE, Soap


def adamw(weights, decay=0):
    return torch.optim.AdamW(weights, betas=(0.95, 0.99), eps=1e-10, weight_decay=decay)


def fit(make_optimiser, rate, updates):
    """A linear fit to inputs that lie in a thin, tilted tube. Returns the weights' error."""
    torch.manual_seed(0)
    inputs = torch.randn(256, 8) * torch.logspace(0, -2, 8) @ torch.linalg.qr(torch.randn(8, 8)).Q
    truth, layer = torch.randn(3, 8), torch.nn.Linear(8, 3)
    optimiser = make_optimiser(layer.parameters())
    for update in range(updates):
        optimiser.param_groups[0]["lr"] = rate * (1 - update / updates)
        optimiser.zero_grad()
        (layer(inputs) - inputs @ truth.T).square().mean().backward()
        optimiser.step()
    return float((layer.weight.detach() - truth).square().mean())


def test_it_learns_the_directions_in_which_the_data_hardly_vary():
    adam = min(fit(torch.optim.Adam, rate, 800) for rate in (0.03, 0.1, 0.3))
    assert fit(Soap, 0.1, 800) < 0.5 * adam


def test_it_is_adamw_until_it_first_turns_its_bases():
    found = fit(lambda weights: Soap(weights, 0.1), 0.01, 20)
    expected = fit(lambda weights: adamw(weights, 0.1), 0.01, 20)
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=0)


def test_each_group_has_its_own_rate_and_waits_for_its_first_gradient():
    early, late = (torch.zeros(2, 2, requires_grad=True) for _ in range(2))
    optimiser = Soap([{"params": [early], "lr": 0.1}, {"params": [late], "lr": 0.01}])
    for loss in (early.sum, lambda: (early + late).sum()):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
    torch.testing.assert_close(early, torch.full((2, 2), -0.2))
    torch.testing.assert_close(late, torch.full((2, 2), -0.01))


def test_a_long_table_gets_plain_adamw_throughout():
    def trained(make_optimiser):
        torch.manual_seed(0)
        table, target = torch.randn(LONGEST_SIDE + 1, 4, requires_grad=True), torch.randn(4)
        optimiser = make_optimiser([table])
        optimiser.param_groups[0]["lr"] = 0.01
        for _ in range(30):
            optimiser.zero_grad()
            (table - target).square().sum().backward()
            optimiser.step()
        return table

    torch.testing.assert_close(trained(Soap), trained(adamw), rtol=0, atol=1e-5)
