using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Text;
using System.Xml.Linq;
using OpenMetaverse;
using OpenMetaverse.Packets;
using OpenMetaverse.StructuredData;

namespace Heft.Tests;

/// <summary>
/// Just enough of a viewer to log in, walk, sit and follow a crossing, over the real protocols. The packets are
/// OpenMetaverse's, whose own client cannot open its socket except on Windows.
/// </summary>
sealed class Viewer : IDisposable
{
    public readonly UUID Agent;

    readonly HttpClient http = new(new HttpClientHandler { UseProxy = false });
    readonly CancellationTokenSource closing = new();
    readonly ConcurrentDictionary<int, UdpClient> circuitsByPort = new();
    readonly ConcurrentDictionary<string, bool> followedSeeds = new();
    readonly UUID session;
    readonly uint circuitCode;
    volatile UdpClient root;
    uint sequence;

    public Viewer(string first, string last, string password)
    {
        static XElement Member(string name, string value) =>
            new("member", new XElement("name", name), new XElement("value", new XElement("string", value)));
        string digest = "$1$" + Convert.ToHexString(MD5.HashData(Encoding.UTF8.GetBytes(password))).ToLowerInvariant();
        XElement[] members = [Member("first", first), Member("last", last), Member("passwd", digest),
            Member("start", "uri:Test&99&99&25")];
        string call = "<methodCall><methodName>login_to_simulator</methodName><params><param><value>"
            + $"{new XElement("struct", members)}</value></param></params></methodCall>";
        XDocument reply = XDocument.Parse(Post("http://127.0.0.1:9000/", call, "text/xml").Result);
        string Field(string name) =>
            reply.Descendants("struct").First().Elements()
                .FirstOrDefault(member => member.Element("name")!.Value == name)?
                .Element("value")!.Value ?? throw new Disappointment($"the login gave no {name}: {reply}");
        (Agent, session) = (new(Field("agent_id")), new(Field("session_id")));
        circuitCode = uint.Parse(Field("circuit_code"));
        root = Enter(int.Parse(Field("sim_port")), Field("seed_capability"));
    }

    /// <summary>Faces a heading, in radians from east, with these keys held down.</summary>
    public void Hold(AgentManager.ControlFlags keys, float heading) => Send(root, new AgentUpdatePacket
    {
        AgentData =
        {
            AgentID = Agent, SessionID = session, ControlFlags = (uint)keys, Far = 256,
            BodyRotation = Quaternion.CreateFromAxisAngle(Vector3.UnitZ, heading), HeadRotation = Quaternion.Identity,
            CameraAtAxis = Vector3.UnitX, CameraLeftAxis = Vector3.UnitY, CameraUpAxis = Vector3.UnitZ,
        },
    });

    public void SitOn(UUID prim) => Send(root, new AgentRequestSitPacket
    {
        AgentData = { AgentID = Agent, SessionID = session },
        TargetObject = { TargetID = prim },
    });

    public void Dispose()
    {
        Send(root, new LogoutRequestPacket { AgentData = { AgentID = Agent, SessionID = session } });
        closing.Cancel();
    }

    UdpClient Enter(int port, string seed)
    {
        UdpClient circuit = Circuit(port);
        _ = FollowEvents(seed);
        Send(circuit, new CompleteAgentMovementPacket
        {
            AgentData = { AgentID = Agent, SessionID = session, CircuitCode = circuitCode },
        });
        return circuit;
    }

    UdpClient Circuit(int port) => circuitsByPort.GetOrAdd(port, _ =>
    {
        var circuit = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0));
        circuit.Connect(IPAddress.Loopback, port);
        Send(circuit, new UseCircuitCodePacket
        {
            CircuitCode = { Code = circuitCode, ID = Agent, SessionID = session },
        });
        var greeted = new TaskCompletionSource();
        Task.Run(() => Answer(circuit, greeted));
        Expect.That(greeted.Task.Wait(TimeSpan.FromSeconds(60)));
        return circuit;
    });

    void Send(UdpClient circuit, Packet packet)
    {
        (packet.Header.Sequence, packet.Header.Zerocoded) = (Interlocked.Increment(ref sequence), false);
        circuit.Send(packet.ToBytes());
    }

    async Task Answer(UdpClient circuit, TaskCompletionSource greeted)
    {
        for (var spare = new byte[8192]; ;)
        {
            byte[] bytes = (await circuit.ReceiveAsync(closing.Token)).Buffer;
            int end = bytes.Length - 1;
            Packet packet = Packet.BuildPacket(bytes, ref end, spare);
            if (packet.Header.Reliable)
                Send(circuit, new PacketAckPacket { Packets = [new() { ID = packet.Header.Sequence }] });
            if (packet is RegionHandshakePacket)
                Send(circuit, new RegionHandshakeReplyPacket { AgentData = { AgentID = Agent, SessionID = session } });
            greeted.TrySetResult();
        }
    }

    async Task FollowEvents(string seed)
    {
        if (!followedSeeds.TryAdd(seed, true)) return;
        string queue = (await Ask(seed, new OSDArray { "EventQueueGet" }))!["EventQueueGet"].AsString();
        for (OSD seen = new(); !closing.IsCancellationRequested;)
        {
            if (await Ask(queue, new OSDMap { ["ack"] = seen, ["done"] = false }) is not { } news) continue;
            seen = news["id"];
            foreach (OSDMap happening in ((OSDArray)news["events"]).Cast<OSDMap>())
            {
                OSDMap body = (OSDMap)happening["body"];
                OSDMap Block(string name) => (OSDMap)((OSDArray)body[name])[0];
                switch (happening["message"].AsString())
                {
                    case "EnableSimulator":
                        Circuit(Block("SimulatorInfo")["Port"].AsInteger());
                        break;
                    case "EstablishAgentCommunication":
                        _ = FollowEvents(body["seed-capability"].AsString());
                        break;
                    case "CrossedRegion":
                        OSDMap region = Block("RegionData");
                        root = Enter(region["SimPort"].AsInteger(), region["SeedCapability"].AsString());
                        break;
                }
            }
        }
    }

    /// <returns>Null if a poll has run out.</returns>
    async Task<OSDMap?> Ask(string address, OSD question)
    {
        string answer = await Post(address, OSDParser.SerializeLLSDXmlString(question), "application/llsd+xml");
        return answer.Contains("<llsd") ? OSDParser.DeserializeLLSDXml(answer) as OSDMap : null;
    }

    async Task<string> Post(string address, string text, string kind)
    {
        var content = new StringContent(text, new System.Net.Http.Headers.MediaTypeHeaderValue(kind));
        using HttpResponseMessage reply = await http.PostAsync(address, content, closing.Token);
        return await reply.Content.ReadAsStringAsync();
    }
}
