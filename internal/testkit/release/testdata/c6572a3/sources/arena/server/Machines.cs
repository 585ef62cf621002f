// Sample input: ksbuild reads these declarations, and nothing here is compiled.
using System;
using KS.Reactor;
using KS.Reactor.Server;

namespace Arena
{
    [Flags]
    public enum Access
    {
        NONE = 0,
        RED_KEY = 1 << 0,
        BLUE_KEY = 1 << 1,
        ANY_KEY = RED_KEY | BLUE_KEY,
    }

    public abstract class Machine : ksServerEntityScript
    {
        [ksEditable, Range(0, 10), Tooltip("Metres a second.")]
        public float Speed = 1f;

        [ksEditable]
        public bool Powered { get; set; } = true;
    }

    [ksSharedData]
    public class Door : Machine
    {
        [ksEditable] public Access Needs = Access.NONE;
        [ksEditable] public ksVector3 Travel = new ksVector3(0f, 3f, 0f);
    }

    public struct Stop
    {
        public float Height;
        public float Wait;
    }

    public class Lift : Machine
    {
        [ksEditable] public Stop[] Stops;
    }

    public class Lever : ksServerEntityScript
    {
        [ksEditable, Required] public Machine Target;

        [ksEditable, ksUnityTag("[ksReadOnly]")]
        private float m_throwTime = 1f / 4f;
    }
}
