// As much of Unity as the package uses, with its names and signatures.

using System;
using System.Collections.Generic;
using System.Reflection;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
}

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 one => new(1, 1, 1);

        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float k) => new(a.x * k, a.y * k, a.z * k);
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 Cross(Vector3 a, Vector3 b) =>
            new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        public static Vector3 operator *(Quaternion q, Vector3 v)
        {
            var axis = new Vector3(q.x, q.y, q.z);
            return v + Vector3.Cross(axis, Vector3.Cross(axis, v) + v * q.w) * 2;
        }
    }

    public class Object
    {
        public string name = "";

        public static void Destroy(Object target) { }

        public static Transform Instantiate(Transform original, Transform parent)
        {
            var copy = new GameObject(original.name);
            copy.SetActive(original.gameObject.activeSelf);
            copy.transform.SetParent(parent, false);
            return copy.transform;
        }
    }

    public sealed class GameObject : Object
    {
        private readonly Dictionary<Type, Component> components = new();

        public GameObject(string name) => transform.name = this.name = name;

        public bool activeSelf { get; private set; } = true;
        public Transform transform => GetComponent<Transform>();

        public static GameObject CreatePrimitive(PrimitiveType type) => new(type.ToString());

        public void SetActive(bool value) => activeSelf = value;

        /// <summary>Here an object has any component that is asked for.</summary>
        public T GetComponent<T>() where T : Component, new() =>
            (T)(components.GetValueOrDefault(typeof(T)) ?? (components[typeof(T)] = new T { gameObject = this }));
    }

    public class Component : Object
    {
        public GameObject gameObject = null!;

        public Transform transform => gameObject.transform;

        public T GetComponent<T>() where T : Component, new() => gameObject.GetComponent<T>();

        public void SendMessage(string method) =>
            GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic)!.Invoke(this, null);
    }

    public sealed class Transform : Component
    {
        public readonly List<Transform> children = new();
        public Vector3 position, localPosition, localScale;
        public Quaternion localRotation;

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            parent.children.Remove(this);
            parent.children.Add(this);
        }

        public Vector3 TransformPoint(Vector3 point) => point;
        public void LookAt(Transform target) { }
    }

    public sealed class Mesh : Object
    {
        public readonly Dictionary<int, List<int>> submeshes = new();
        public Vector3[] vertices = Array.Empty<Vector3>();
        public Rendering.IndexFormat indexFormat;
        public int subMeshCount;

        public void SetVertices(List<Vector3> list) => vertices = list.ToArray();
        public void SetTriangles(List<int> triangles, int submesh) => submeshes[submesh] = triangles;
        public void RecalculateNormals() { }
    }

    public sealed class Material : Object
    {
        public Color color;

        public Material(Material source) { }
    }

    public sealed class MeshRenderer : Component
    {
        public Material sharedMaterial = null!;
        public Material[] sharedMaterials = null!;
    }

    public static class Input
    {
        public static readonly Dictionary<string, float> axes = new();

        public static float GetAxis(string name) => axes.GetValueOrDefault(name);
        public static bool GetKey(KeyCode key) => false;
    }

    public sealed class Camera : Component
    {
        public static Camera main { get; } = new GameObject("Camera").GetComponent<Camera>();
    }

    public static class GUI
    {
        public static string label = "";

        public static void Label(Rect place, string text) => label = text;
    }

    public class MonoBehaviour : Component { }
    public sealed class Collider : Component { }
    public sealed class MeshFilter : Component { public Mesh sharedMesh = null!; }
    public static class Application { public static bool runInBackground; }
    public static class Time { public static float deltaTime => 1f / 60; }
    public struct Rect { public Rect(float x, float y, float width, float height) { } }
    public struct Color { public static Color red, green, yellow, cyan, gray; }
    public enum KeyCode { LeftShift, Space, R }
    public enum PrimitiveType { Sphere, Cube, Quad }
    public sealed class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public sealed class RequireComponent : Attribute { public RequireComponent(Type type) { } }
    public sealed class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
}
