package deploy

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// kustomize builds the manifests, writes them to all.yaml, and gives them.
func kustomize(d *harness.Dir) string {
	d.Helper()
	program := condaProgram(d, "kustomize", "kustomize")
	copyDeploy(d, "kubernetes")
	d.Write("all.yaml", runTool(d, program, "build", "deploy/kubernetes"))
	return d.Read("all.yaml")
}

// startAPIServer starts Kubernetes' API server with no nodes, and gives kubectl for it.
func startAPIServer(d *harness.Dir) func(args ...string) *harness.Process {
	d.Helper()
	etcd := condaProgram(d, "etcd", "etcd")
	server, kubectl := condaProgram(d, "kube-apiserver", "kubernetes-server"), condaProgram(d, "kubectl", "kubernetes-client")
	port, token := harness.ReservePort(d), rand.Text()
	store, peer := "http://127.0.0.1:"+harness.ReservePort(d), "http://127.0.0.1:"+harness.ReservePort(d)
	d.Command(etcd, "--listen-client-urls", store, "--advertise-client-urls", store, "--listen-peer-urls", peer,
		"--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer).Start()
	d.Write("tokens.csv", token+",admin,admin,system:masters\n")
	// The server makes this key for TLS before it needs one for service accounts.
	const key = "certs/apiserver.key"
	d.Command(server, "--etcd-servers", store, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port", port,
		"--endpoint-reconciler-type=none", "--cert-dir=certs", "--token-auth-file=tokens.csv",
		"--service-account-issuer=test", "--service-account-key-file", key, "--service-account-signing-key-file", key).Start()
	d.Write("kubeconfig", "")
	client := func(args ...string) *harness.Process {
		return d.Command(kubectl, append([]string{"--kubeconfig=kubeconfig", "--cache-dir=kubectl", "--server=https://127.0.0.1:" + port,
			"--certificate-authority=certs/apiserver.crt", "--token", token}, args...)...)
	}
	check.Eventually(d, "the API server is ready", func() bool { return d.Exists(key) && client("get", "--raw=/readyz").Cmd.Run() == nil })
	return func(args ...string) *harness.Process { return client(args...).Start() }
}

func TestKubernetesAcceptsTheManifests(t *testing.T) {
	harness.Parallel(t)
	testenv.Linux(t)
	d := newDeployDir(t)
	manifests, kubectl := kustomize(d), startAPIServer(d)
	apply := func(file string) *harness.Process {
		return kubectl("apply", "--validate=strict", "--warnings-as-errors", "--filename", file)
	}
	check.Contains(t, apply("all.yaml").Wait(0).Stdout.String(), "statefulset.apps/nats created", "horizontalpodautoscaler.autoscaling/worker created")

	// The same check must refuse a misspelt field, and a pod that could be root.
	d.Write("misspelt.yaml", strings.ReplaceAll(manifests, "readinessProbe", "readyProbe"))
	apply("misspelt.yaml").Wait(1).StderrHas("readyProbe")
	d.Write("root.yaml", strings.ReplaceAll(manifests, "runAsNonRoot: true", "runAsNonRoot: false"))
	apply("root.yaml").Wait(1).StderrHas("would violate PodSecurity")
}

type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Replicas int
		Template struct{ Spec podSpec }
	}
}

type podSpec struct {
	Containers []struct {
		Args    []string
		Env     []struct{ Name, Value string }
		EnvFrom []struct {
			SecretRef struct{ Name string } `yaml:"secretRef"`
		} `yaml:"envFrom"`
		Mounts []struct {
			Name string
			Path string `yaml:"mountPath"`
		} `yaml:"volumeMounts"`
		Startup   probe `yaml:"startupProbe"`
		Liveness  probe `yaml:"livenessProbe"`
		Readiness probe `yaml:"readinessProbe"`
	}
	Volumes []struct {
		Name      string
		ConfigMap struct{ Name string } `yaml:"configMap"`
		Secret    struct {
			Name string `yaml:"secretName"`
		}
	}
}

type probe struct {
	Get struct{ Path string } `yaml:"httpGet"`
}

// readManifests indexes manifests by kind and name, and decodes their secrets.
func readManifests(t *testing.T, text string) map[string]manifest {
	all := map[string]manifest{}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var m manifest
		err := decoder.Decode(&m)
		if errors.Is(err, io.EOF) {
			return all
		}
		check.NoError(t, err)
		if m.Kind == "Secret" {
			for key, value := range m.Data {
				plain, err := base64.StdEncoding.DecodeString(value)
				check.NoError(t, err)
				m.Data[key] = string(plain)
			}
		}
		all[m.Kind+"/"+m.Metadata.Name] = m
	}
}

// startPod mounts a pod's volumes in a directory of its name, starts its container,
// and gives the paths of its probes.
func (l localContainers) startPod(all map[string]manifest, spec podSpec, name, program string) (probes []string) {
	l.Helper()
	c := spec.Containers[0]
	for _, mount := range c.Mounts {
		l.replacements = append(l.replacements, mount.Path, l.Path(name+mount.Path))
		for _, volume := range spec.Volumes {
			for _, source := range []string{"ConfigMap/" + volume.ConfigMap.Name, "Secret/" + volume.Secret.Name} {
				for file, content := range all[source].Data {
					if volume.Name == mount.Name {
						l.Write(name+mount.Path+"/"+file, l.localise(content))
					}
				}
			}
		}
	}
	env := map[string]string{}
	for _, from := range c.EnvFrom {
		for variable, value := range all["Secret/"+from.SecretRef.Name].Data {
			env[variable] = value
			l.replacements = append(l.replacements, "$("+variable+")", value)
		}
	}
	for _, variable := range c.Env {
		env[variable.Name] = variable.Value
	}
	env["POD_NAME"] = name
	l.start(program, c.Args, env)
	return []string{c.Startup.Get.Path, c.Liveness.Get.Path, c.Readiness.Get.Path}
}

func TestThePodsCommandsPassTheirProbesAndPlayATournament(t *testing.T) {
	harness.ParallelWaiting(t)
	d := newDeployDir(t)
	all := readManifests(t, kustomize(d))
	nodes := all["StatefulSet/nats"].Spec
	address := func() string { return "127.0.0.1:" + harness.ReservePort(t) }
	var names, clients, routes, probes []string
	for i := range nodes.Replicas {
		clients, routes = append(clients, address()), append(routes, address())
		names = append(names, fmt.Sprintf("nats-%d.nats:4222", i), clients[i], fmt.Sprintf("nats-%d.nats:6222", i), routes[i])
	}
	start := func(spec podSpec, name, program, httpPort string, moves ...string) {
		web := address()
		l := localContainers{d, append(append(moves, "0.0.0.0:"+httpPort, web), names...)}
		for _, path := range l.startPod(all, spec, name, program) {
			probes = append(probes, "http://"+web+path)
		}
	}
	awaitProbes := func() {
		for _, url := range probes {
			check.Eventually(t, url+" answers 200", func() bool {
				response, err := http.Get(url)
				return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
			})
		}
	}
	for i := range nodes.Replicas {
		start(nodes.Template.Spec, fmt.Sprint("nats-", i), programs.NATSServer(t), "8222", "0.0.0.0:4222", clients[i], "0.0.0.0:6222", routes[i])
	}
	awaitProbes()
	for i := range 2 {
		start(all["Deployment/coordinator"].Spec.Template.Spec, fmt.Sprint("coordinator-", i), programs.Outflank(t), "8420")
	}
	start(all["Deployment/worker"].Spec.Template.Spec, "worker-0", programs.Outflank(t), "8421")
	awaitProbes()
	submitAndCompare(d, "nats://"+clients[0], "deploy/kubernetes/secrets/admin.creds")
}
