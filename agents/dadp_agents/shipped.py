"""The agents that `dadp-bench list` names. Importing this loads no torch."""

from dadp_bench import Shipped, Variant

kalman = Shipped("dadp_agents.kalman.agent:load", Variant("kalman", "recovery"))
dadp = Shipped("dadp_agents.dadp.agent:load", Variant("dadp"))
dadp_plus = Shipped("dadp_agents.dadp_plus.agent:load", Variant("dadp-plus"))
diffusion = Shipped("dadp_agents.diffusion.agent:load", Variant("diffusion"))
bc = Shipped("dadp_agents.bc.agent:load", Variant("bc"))
corro = Shipped("dadp_agents.corro.agent:load", Variant("corro"))
focal = Shipped("dadp_agents.focal.agent:load", Variant("focal"))
unicorn = Shipped("dadp_agents.unicorn.agent:load", Variant("unicorn"))
prompt_dt = Shipped("dadp_agents.prompt_dt.agent:load", Variant("prompt-dt"))
meta_dt = Shipped("dadp_agents.meta_dt.agent:load", Variant("meta-dt"))
rma = Shipped("dadp_agents.rma.agent:load", Variant("rma"))
dr = Shipped("dadp_agents.dr.agent:load", Variant("dr"))
oracle = Shipped("dadp_agents.oracle.agent:load", Variant("oracle", information="privileged"))

kalman_medium = Shipped(kalman.factory, Variant("kalman", "medium"))
dadp_recovery = Shipped(dadp.factory, Variant("dadp", "recovery"))
dadp_plus_recovery = Shipped(dadp_plus.factory, Variant("dadp-plus", "recovery"))
bc_recovery = Shipped(bc.factory, Variant("bc", "recovery"))

corro_few_shot, focal_few_shot, unicorn_few_shot = (
    Shipped(f"dadp_agents.{method}.agent:few_shot", Variant(method, information="few-shot"))
    for method in ("corro", "focal", "unicorn")
)


def _with_demonstration(agent: Shipped) -> Shipped:
    factory = agent.factory.replace(":load", ":with_demonstration")
    return Shipped(factory, agent.variant._replace(information="demonstration"))


corro_demonstration = _with_demonstration(corro)
focal_demonstration = _with_demonstration(focal)
unicorn_demonstration = _with_demonstration(unicorn)
prompt_dt_demonstration = _with_demonstration(prompt_dt)
meta_dt_demonstration = _with_demonstration(meta_dt)
