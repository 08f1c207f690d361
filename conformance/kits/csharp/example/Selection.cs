using System;

namespace Posewire.Example
{
    /// <summary>Moves rotations between a rig's joints and a pose's slots (spec/selection.md).</summary>
    static class Selection
    {
        public static Pose Capture(Quat[] rig, int[] selection)
        {
            int count = Math.Min(selection.Length, Pose.Slots);
            var packed = new uint[Pose.Slots];
            for (int slot = 0; slot < count; slot++)
                packed[slot] = Rotation.Pack(HasJoint(rig, selection[slot]) ? rig[selection[slot]] : Rotation.Identity);
            return new Pose((byte)count, packed);
        }

        public static Applied Apply(Quat[] rig, int[] selection, Pose pose)
        {
            var posed = (Quat[])rig.Clone();
            int count = Math.Min(pose.Count, Math.Min(selection.Length, Pose.Slots));
            for (int slot = 0; slot < count; slot++)
            {
                if (HasJoint(rig, selection[slot])) posed[selection[slot]] = Rotation.Unpack(pose.Packed[slot]);
            }
            return new Applied(posed, Mismatch: pose.Count != selection.Length);
        }

        static bool HasJoint(Quat[] rig, int joint) => joint >= 0 && joint < rig.Length;
    }
}
