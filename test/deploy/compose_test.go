package deploy

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

type composeProject struct {
	Services map[string]struct {
		Command       []string
		Environment   map[string]string
		Build         struct{ Context string }
		Memory        string `json:"mem_limit"`
		MemoryAndSwap string `json:"memswap_limit"`
		Secrets       []struct{ Source string }
		Volumes       []struct{ Type, Source, Target string }
		Ports         []struct {
			HostIP string `json:"host_ip"`
		}
	}
	Secrets map[string]struct{ File string }
}

// resolveCompose has Docker Compose check and resolve the shipped file.
func resolveCompose(d *harness.Dir) (project composeProject) {
	d.Helper()
	program := condaProgram(d, "docker-compose", "docker-compose")
	copyDeploy(d, "compose")
	check.NoError(d, json.Unmarshal([]byte(runTool(d, program, "--file", "deploy/compose/compose.yaml", "config", "--format", "json")), &project))
	return project
}

func TestComposeAcceptsItsFile(t *testing.T) {
	harness.Parallel(t)
	promtool, d := testenv.Program(t, "promtool", "prometheus"), newDeployDir(t)
	project := resolveCompose(d)
	check.Equal(t, "services", len(project.Services), 5)
	check.Equal(t, "the build context", project.Services["worker"].Build.Context, d.Root)
	check.Equal(t, "the worker's secrets", check.JSON(project.Services["worker"].Secrets), `[{"Source":"worker.creds"}]`)
	check.Equal(t, "the worker's memory by default", project.Services["worker"].Memory, "")
	other := newDeployDir(t)
	other.Env = append(other.Env, "WORKER_MEMORY=2g")
	limited := resolveCompose(other).Services["worker"]
	check.Equal(t, "the worker's memory, without swap", []string{limited.Memory, limited.MemoryAndSwap}, []string{"2147483648", "2147483648"})
	for name, service := range project.Services {
		for _, port := range service.Ports {
			check.Equal(t, "the address that "+name+" publishes on", port.HostIP, "127.0.0.1")
		}
		// Docker would mount an empty directory in place of a missing file.
		for _, volume := range service.Volumes {
			if volume.Type == "bind" {
				data, err := os.ReadFile(volume.Source)
				check.NoError(t, err)
				d.Write(name+volume.Target, string(data))
			}
		}
	}
	for _, secret := range project.Secrets {
		_, err := os.Stat(secret.File)
		check.NoError(t, err)
	}
	check.Contains(t, runTool(d, promtool, "check", "config", "prometheus/etc/prometheus/prometheus.yml"), "1 rule files found")
	check.Equal(t, "Grafana has its home dashboard", d.Exists("grafana"+project.Services["grafana"].Environment["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]), true)
}

func TestComposesCommandsPlayATournament(t *testing.T) {
	harness.Parallel(t)
	d := newDeployDir(t)
	project, clientPort := resolveCompose(d), harness.ReservePort(t)
	url := "nats://127.0.0.1:" + clientPort
	l := localContainers{d, []string{
		"nats://nats:4222", url, "4222", clientPort, "8222", harness.ReservePort(t),
		"0.0.0.0:8420", "127.0.0.1:0", "0.0.0.0:8421", "127.0.0.1:0", "0.0.0.0", "127.0.0.1",
		"/etc/nats", "deploy/nats", "/run/secrets", "deploy/compose/secrets", "/data", d.Path("data"),
	}}
	up := func(program, name string) *harness.Process {
		return l.start(program, project.Services[name].Command, project.Services[name].Environment)
	}
	up(programs.NATSServer(t), "nats").AwaitStderr("Server is ready")
	for range 2 {
		up(programs.Outflank(t), "coordinator")
		up(programs.Outflank(t), "worker")
	}
	submitAndCompare(d, url, project.Secrets["admin.creds"].File)
}
