<mujoco model="arm">
  <option timestep="0.01" integrator="implicitfast"/>
  <default>
    <joint axis="0 1 0" damping="1.5" armature="0.1"/>
    <geom type="capsule" size="0.03" contype="0" conaffinity="0" rgba="0.8 0.6 0.4 1"/>
  </default>
  <worldbody>
    <light pos="0 -2 2" dir="0 1 -1" directional="true"/>
    <camera name="front" pos="0.1 -2 -0.2" xyaxes="1 0 0 0 0 1"/>
    <body name="target" mocap="true">
      <geom type="sphere" size="0.04" rgba="0.2 0.8 0.3 0.6"/>
    </body>
    <body name="upper_arm">
      <joint name="shoulder"/>
      <geom fromto="0 0 0 0 0 -0.4" mass="0.5"/>
      <body name="forearm" pos="0 0 -0.4">
        <joint name="elbow"/>
        <geom name="forearm" fromto="0 0 0 0 0 -0.4" mass="0.5"/>
        <body name="hand" pos="0 0 -0.4">
          <geom name="load" type="sphere" size="0.05" mass="1" rgba="0.3 0.4 0.8 1"/>
          <site name="hand"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="shoulder" gear="25"/>
    <motor joint="elbow" gear="15"/>
  </actuator>
</mujoco>
