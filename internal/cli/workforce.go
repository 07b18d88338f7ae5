package cli

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/hunt"
	"github.com/reprise/reprise/internal/verify"
)

// Workforce is what does the work of verify and hunt: this machine's cores, or a
// fleet. The commands are the same for both.
type Workforce interface {
	AddFlags(command string, flags *pflag.FlagSet)
	// Verify passes done the result of each job, once, and one at a time.
	Verify(ctx context.Context, jobs []verify.Job, o verify.Options, done func(verify.Result)) error
	Hunt(ctx context.Context, job hunt.Job) (*hunt.Result, error)
}

// MainWith is Main for a program that has verify and hunt done by others, and
// the commands of root besides.
func MainWith(root *cobra.Command, others Workforce, args []string, stdout, stderr io.Writer) Status {
	return run(func(out *output) *cobra.Command {
		root.AddCommand(newVerify(out, others), newHunt(out, others))
		return withOutput(root, out)
	}, args, stdout, stderr)
}

// cores is the Workforce of this machine.
type cores struct{ count int }

func (c *cores) AddFlags(_ string, flags *pflag.FlagSet) { AddJobsFlag(flags, &c.count) }

func (c *cores) Verify(ctx context.Context, jobs []verify.Job, o verify.Options, done func(verify.Result)) error {
	return verify.Run(ctx, jobs, o, c.count, done)
}

func (c *cores) Hunt(ctx context.Context, job hunt.Job) (*hunt.Result, error) {
	job.Parallel = c.count
	return hunt.Run(ctx, job)
}

// mostJobs is far above any machine's cores, and below what would bring one down.
const mostJobs = 1024

// AddJobsFlag adds the flag that says how many games run at once.
func AddJobsFlag(flags *pflag.FlagSet, count *int) {
	*count = runtime.GOMAXPROCS(0)
	flags.FuncP("jobs", "j", "run this `number` of games at once (default: one for each core)", func(text string) (err error) {
		if *count, err = strconv.Atoi(text); err != nil || *count < 1 || *count > mostJobs {
			return fmt.Errorf("want a number from 1 to %d", mostJobs)
		}
		return nil
	})
}
