package system

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

type composeProject struct {
	Services map[string]struct {
		Command     []string
		Environment map[string]string
		Build       struct{ Context string }
		Secrets     []struct{ Source string }
		Volumes     []struct{ Type, Source, Target string }
		Ports       []struct {
			HostIP string `json:"host_ip"`
		}
	}
	Secrets map[string]struct{ File string }
}

// compose has Compose check its file and resolve it.
func (d *desk) compose() (project composeProject) {
	d.Helper()
	program := condaProgram(d, "docker-compose", "docker-compose")
	d.copyDeploy("compose")
	must(d, json.Unmarshal([]byte(d.tool(program, "--file", "deploy/compose/compose.yaml", "config", "--format", "json")), &project))
	return project
}

func TestComposeAcceptsItsFile(t *testing.T) {
	promtool, d := testenv.Program(t, "promtool", "prometheus"), deployDesk(t)
	project := d.compose()
	equal(t, "services", len(project.Services), 5)
	equal(t, "the build context", project.Services["worker"].Build.Context, d.dir)
	equal(t, "the worker's secrets", asJSON(project.Services["worker"].Secrets), `[{"Source":"worker.creds"}]`)
	for name, service := range project.Services {
		for _, port := range service.Ports {
			equal(t, "the address that "+name+" publishes on", port.HostIP, "127.0.0.1")
		}
		// Docker would mount an empty directory in place of a missing file.
		for _, volume := range service.Volumes {
			if volume.Type == "bind" {
				data, err := os.ReadFile(volume.Source)
				must(t, err)
				d.write(name+volume.Target, string(data))
			}
		}
	}
	for _, secret := range project.Secrets {
		_, err := os.Stat(secret.File)
		must(t, err)
	}
	contains(t, d.tool(promtool, "check", "config", "prometheus/etc/prometheus/prometheus.yml"), "1 rule files found")
	equal(t, "Grafana has its home dashboard", d.exists("grafana"+project.Services["grafana"].Environment["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]), true)
}

func TestComposesCommandsPlayATournament(t *testing.T) {
	d := deployDesk(t)
	project, ports := d.compose(), d.freePorts(2)
	url := "nats://127.0.0.1:" + ports[0]
	r := rehearsal{d, []string{
		"nats://nats:4222", url, "4222", ports[0], "8222", ports[1],
		"0.0.0.0:8420", "127.0.0.1:0", "0.0.0.0:8421", "127.0.0.1:0", "0.0.0.0", "127.0.0.1",
		"/etc/nats", "deploy/nats", "/run/secrets", "deploy/compose/secrets", "/data", d.path("data"),
	}}
	up := func(program, name string) *process {
		return r.container(program, project.Services[name].Command, project.Services[name].Environment)
	}
	up(natsServer(t), "nats").await("Server is ready")
	for range 2 {
		up(outflank(t), "coordinator")
		up(outflank(t), "worker")
	}
	r.playThrough(url, project.Secrets["admin.creds"].File)
}
