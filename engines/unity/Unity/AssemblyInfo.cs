#if UNITY_5_3_OR_NEWER
using System.Runtime.CompilerServices;

// A game's scripts see all that they would if these were not a package.
[assembly: InternalsVisibleTo("Assembly-CSharp")]
[assembly: InternalsVisibleTo("Assembly-CSharp-Editor")]
[assembly: InternalsVisibleTo("Animtune.Editor")]
#endif
